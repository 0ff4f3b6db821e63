<!-- A lesson's answer, and its check over many seeds. -->
<template>
  <div class="form">
    <p>
      <b>{{ lesson.predict }}</b>
    </p>
    <p v-if="lesson.guess" class="muted">You predicted: {{ lesson.guess }}</p>
    <p>{{ lesson.answer }}</p>
    <template v-if="lesson.checked">
      <table class="checked">
        <caption class="muted hint">
          {{
            caption
          }}
        </caption>
        <tr v-for="(row, i) in rows" :key="i">
          <th>
            {{ row.label }}<br /><small class="muted">{{ row.measure }}</small>
          </th>
          <td>
            <b>{{ row.mean }}</b
            ><br /><small class="muted">{{ row.range }}</small>
          </td>
        </tr>
      </table>
      <div v-if="lesson.checked.doubts.length" class="verdicts doubted" role="status">
        <p v-for="(doubt, i) in lesson.checked.doubts" :key="i">{{ doubt }}</p>
      </div>
      <p v-else-if="lesson.cases.length > 1" class="verdicts" role="status">
        The runs bear out the lesson's order.
      </p>
    </template>
    <button v-else-if="lesson.cases.length" class="main" @click="app.send('check')">
      Check it over {{ lesson.trials }} runs
    </button>
  </div>
</template>
<script>
module.exports = {
  props: ['lesson'],
  inject: ['app'],
  computed: {
    caption() {
      return `The mean of ${this.lesson.trials} runs with different seeds, and its 95% interval`;
    },
    rows() {
      return this.lesson.checked.rows.map(row => {
        const [mean, low, high] = this.app.apart(
          [row.mean, row.low, row.high],
          row.is_share && row.low !== null,
        );
        return {...row, mean, range: low === high ? '' : `${low} to ${high}`};
      });
    },
  },
};
</script>
