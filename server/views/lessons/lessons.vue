<!-- The list of lessons, in units. -->
<template>
  <main class="stack shelf">
    <p>
      Each lesson takes about ten minutes: predict, watch, then test the answer over many runs.
      <span class="muted">
        Its picture shows who plays with whom, and what each move pays as the partners' moves
        change.
      </span>
    </p>
    <section v-for="({title, cards}, i) in scene.units" :key="i">
      <h2>{{ title }}</h2>
      <div class="lessons">
        <button
          v-for="card in cards"
          :key="card.place"
          class="card"
          :aria-current="card.open"
          @click="app.send('lesson', {value: card.place})"
        >
          <span class="words">
            <small class="muted">{{ card.label }}{{ card.open ? ': carry on' : '' }}</small>
            <b>{{ card.title }}</b>
            <span>{{ card.summary }}</span>
          </span>
          <dl-sketch :sketch="card.sketch"></dl-sketch>
        </button>
      </div>
    </section>
    <section>
      <h2>Write your own</h2>
      <div class="row wrap">
        <button @click="app.save('my-lesson.toml', scene.template)">Download a template</button>
        <dl-upload command="lesson_file" accept=".toml">Load your own lesson…</dl-upload>
      </div>
    </section>
  </main>
</template>
<script>
module.exports = {props: ['scene'], inject: ['app']};
</script>
