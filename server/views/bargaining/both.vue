<!-- Settings of a bargain of which each player has its own. -->
<template>
  <table class="terms">
    <tr>
      <th></th>
      <th>Player 1</th>
      <th>Player 2</th>
    </tr>
    <template v-for="{name, title, hint, values} in settings">
      <tr :key="name">
        <th>
          {{ title }} <small>{{ hint }}</small>
        </th>
        <td v-for="(value, i) in values" :key="i">
          <dl-field
            cell
            :title="`${title}, player ${i + 1}`"
            :value="value"
            @change="app.send('set', {value: {[`${name}.${i}`]: $event}})"
          ></dl-field>
        </td>
      </tr>
      <tr v-if="app.problem(name)" :key="name + '!'">
        <td colspan="3">
          <small class="problem" role="alert">{{ app.problem(name) }}</small>
        </td>
      </tr>
    </template>
  </table>
</template>
<script>
module.exports = {props: ['settings'], inject: ['app']};
</script>
