<template>
  <div class="share">
    <details ref="menu" @keydown.esc="shut">
      <summary>Keep and share</summary>
      <div class="menu">
        <button v-for="(title, name) in offered || usual" :key="name" @click="ask(name)">
          {{ title }}
        </button>
        <template v-if="!offered">
          <dl-upload command="load" accept=".dilemmas" @chosen="shut">Open a saved run…</dl-upload>
          <details v-for="(items, heading) in groups" :key="heading">
            <summary>{{ heading }}</summary>
            <button v-for="(title, name) in items" :key="name" @click="ask(name)">
              {{ title }}
            </button>
          </details>
        </template>
      </div>
    </details>
    <dialog ref="dialog" @close="$emit('close')">
      <h2>
        {{
          link
            ? 'A link to these settings and this seed'
            : 'Python that repeats this, and writes the same data'
        }}
      </h2>
      <p v-if="link">It starts at cycle 0. To share a run with your changes to it, save the run.</p>
      <textarea
        ref="text"
        readonly
        :rows="link ? 3 : 14"
        :value="link || code"
        aria-label="Text to copy"
      ></textarea>
      <div class="row">
        <button class="main" @click="copy">{{ copied ? 'Copied' : 'Copy' }}</button>
        <button v-if="code" @click="app.save('repeat_run.py', code)">Download</button>
        <button @click="$refs.dialog.close()">Close</button>
      </div>
    </dialog>
  </div>
</template>
<script>
module.exports = {
  props: ['link', 'code', 'withLink', 'frame', 'offered'], // a page may offer other items than a run's
  inject: ['app'],
  data: () => ({copied: false}),
  computed: {
    groups() {
      return {
        'For a report': {
          png: 'Figure (PNG)',
          svg: 'Figure (SVG)',
          ...(this.app.scene.page === 'dilemma' && {picture: 'Picture of the agents (PNG)'}),
        },
        'For analysis': {
          csv: 'Data (CSV)',
          agents: 'Recent agent data (CSV)',
          recorded: "The charts' rows, at once (CSV)",
          ...(this.app.scene.is_map && {geojson: 'The map with its results (GeoJSON)'}),
          python: 'Python lines',
        },
      };
    },
    usual() {
      const {cycle, furthest} = this.frame;
      return {
        ...(this.withLink && {link: 'Link to these settings'}),
        run: 'Save the whole run',
        ...(cycle < furthest && {run_so_far: `Save it only up to cycle ${this.app.whole(cycle)}`}),
      };
    },
  },
  watch: {link: 'show', code: 'show'},
  methods: {
    shut() {
      this.$refs.menu.open = false;
    },
    ask(name) {
      this.shut();
      this.app.send('download', {name});
    },
    show(text) {
      this.copied = false;
      if (text) this.$refs.dialog.showModal();
    },
    // The newer clipboard interface needs https, which a classroom server lacks.
    copy() {
      this.$refs.text.select();
      this.copied = document.execCommand('copy');
    },
  },
};
</script>
