<!-- The address bar: it opens a link to settings or to a class's game, and follows the settings. -->
<template><span hidden></span></template>

<script>
module.exports = {
  inject: ['app'],
  beforeDestroy() {
    window.removeEventListener('hashchange', this.openLink);
  },
  methods: {
    // Whether it has opened settings. A reload does not open them again.
    start() {
      window.addEventListener('hashchange', this.openLink);
      return !this.app.keeper?.hasOpened(location.hash) && this.openLink();
    },
    openLink() {
      const room = location.hash.match(/^#room=(\w+)\.(\d+)$/),
        hasSettings = location.hash.includes('model=');
      if (room) this.openRoom(room);
      if (hasSettings) this.app.send('link', {value: location.hash});
      return hasSettings;
    },
    // Only the browser that holds the teacher's key can fetch it.
    async openRoom([, code, game]) {
      const {app} = this;
      history.replaceState(null, '', location.pathname);
      try {
        const headers = {'X-Teacher-Key': JSON.parse(localStorage.getItem('dilemmas-teacher'))},
          path = `${app.rootPath}/rooms/desk/rooms/${code}/${game}.dilemmas`;
        const reply = await fetch(path, {headers});
        if (!reply.ok) return app.fail({text: (await reply.json()).error});
        const told = name => Number(reply.headers.get(`X-${name}`)),
          cycles = `${app.whole(told('First-Cycle'))} to ${app.whole(told('Last-Cycle'))}`,
          name = `room ${code}. The class played cycles ${cycles}; any others are simulated`;
        app.send('load', {name, file: await app.base64Of(await reply.blob())});
        app.send('colour', {name: 'action'}); // People have no mode.
        app.send('select', {value: told('Learner')});
        app.send('go', {value: told('First-Cycle')});
      } catch {
        app.fail({text: "The class's game could not be fetched. Try its link again."});
      }
    },
    follow(link) {
      const isOpening = this.app.queue.some(request => request.do === 'link');
      if (!location.hash || link === undefined || isOpening) return;
      history.replaceState(null, '', `#${link}`);
      this.app.keeper?.keep('link', location.hash);
    },
  },
};
</script>
