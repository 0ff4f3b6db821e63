<template>
  <main class="stack shelf">
    <div class="row">
      <p class="grow">
        Each lesson takes about ten minutes: predict, watch, then test the answer over many runs.
        Opening one restarts the run.
      </p>
      <dl-upload command="lesson_file" accept=".toml">Load your own lesson…</dl-upload>
    </div>
    <div class="lessons">
      <button
        v-for="([label, title, question], i) in scene.lessons"
        :key="i"
        class="card"
        @click="app.send('lesson', {value: i})"
      >
        <small class="muted">{{ label }}</small
        ><b>{{ title }}</b
        ><span>{{ question }}</span>
      </button>
    </div>
  </main>
</template>
<script>
module.exports = {props: ['scene'], inject: ['app']};
</script>
