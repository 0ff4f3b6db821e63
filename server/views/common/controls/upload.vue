<template>
  <span class="upload">
    <button @click="$refs.input.click()"><slot></slot></button>
    <input ref="input" type="file" :accept="accept" :data-command="command" hidden @change="read" />
  </span>
</template>
<script>
module.exports = {
  props: {command: String, accept: String, value: Object},
  inject: ['app'],
  computed: {
    megabytes() {
      return {load: 64, map: 16}[this.command] || 1; // as on the server
    },
  },
  methods: {
    async read({target}) {
      const {app, command, value, megabytes} = this,
        [file] = target.files;
      if (!file) return;
      target.value = '';
      this.$emit('chosen');
      if (file.size > megabytes * 2 ** 20)
        return app.fail({text: `The app reads such files up to ${megabytes} MB.`});
      app.send(command, {name: file.name, value, file: await app.base64Of(file)});
    },
  },
};
</script>
