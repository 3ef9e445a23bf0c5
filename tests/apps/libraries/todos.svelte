<script module>
import { SvelteSet } from "svelte/reactivity";

export class Todos {
  note = $state("");
  items = $state([{ title: "Tea", done: false }]);
  tags = new SvelteSet();
  open = $derived(this.items.filter(({ done }) => !done));
  #visits = $state(0);
  get visits() {
    return this.#visits;
  }
  visit() {
    this.#visits++;
  }
  add(title) {
    this.items.push({ title, done: false });
  }
}
</script>

<script>
const { todos } = $props();
</script>

<p>{todos.note} {todos.open.length} open, {todos.visits} visits, {[...todos.tags]}</p>
{#each todos.items as { title, done }}
  <label><input type="checkbox" checked={done} />{title}</label>
{/each}
