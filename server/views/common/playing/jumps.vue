<!-- Where a page's parts lie below each other, these buttons scroll to them.
     The styles hide the button for a part that the page lacks. -->
<template>
  <div class="jumps" role="group" aria-label="Parts of this page">
    <button @click="jumpTo('.scene')">Picture</button>
    <button class="to-lesson" @click="jumpTo('.sidebar')">Lesson</button>
    <button class="to-agent" @click="jumpTo('.inspector')">Agent</button>
    <button class="to-charts" @click="jumpTo('.charts')">Charts</button>
    <button class="to-setup" @click="jumpTo('.sidebar')">Set-up</button>
    <button class="to-question" @click="jumpTo('.sidebar')">Question</button>
    <slot></slot>
  </div>
</template>
<script>
const GAP = 6; // pixels between the transport and the part

module.exports = {
  methods: {
    jumpTo(selector) {
      const page = this.$el.closest('main'),
        covered = this.$el.closest('.transport').offsetHeight + GAP,
        part = page.querySelector(selector),
        top = each => each.getBoundingClientRect().top;
      part.dispatchEvent(new Event('jump')); // so that it turns to what the button names
      this.$nextTick(() => page.scrollBy(0, top(part) - top(page) - covered));
    },
  },
};
</script>
