<!-- A sequential game as a tree: each first move, and then the answers to it. -->
<template>
  <div class="tree">
    <p class="row muted">
      <span class="grow">The {{ tree.roles[0] }} picks, then the {{ tree.roles[1] }}</span>
      <span>Payoffs</span>
    </p>
    <ul>
      <li
        v-for="[move, leaves] in tree.branches"
        :key="move"
        :class="{best: leaves.some(leaf => leaf.is_perfect)}"
      >
        <b class="move">{{ move }}</b>
        <ul>
          <li v-for="leaf in leaves" :key="leaf.answer" :class="{best: leaf.is_best}">
            <span class="leaf" :class="{perfect: leaf.is_perfect}">
              <span>{{ leaf.answer }}</span>
              <span class="nowrap">{{
                leaf.payoffs.map(each => app.number(each)).join(', ')
              }}</span>
            </span>
          </li>
        </ul>
      </li>
    </ul>
    <p class="hint">
      Read it from right to left. A thick twig is the answer that pays the {{ tree.roles[1] }} most.
      Knowing those, the {{ tree.roles[0] }} picks the best branch, which ends in green.
      <template v-if="tree.is_pruned">Only one best answer to each move is drawn.</template>
    </p>
  </div>
</template>
<script>
module.exports = {props: ['tree'], inject: ['app']};
</script>
