import { createPinia, defineStore, setActivePinia } from "pinia";
import { computed, ref } from "vue";

setActivePinia(createPinia());
const useLog = defineStore("log", { state: () => ({ lines: [] }) });
const useCart = defineStore("cart", () => {
  const [items, note] = [ref([{ name: "tea", price: 3 }]), ref("")];
  const total = computed(() => items.value.reduce((sum, { price }) => sum + price, 0));
  const add = (name, price) => items.value.push({ name, price });
  return { items, note, total, add, order: () => useLog().lines.push("ordered") };
});
const cart = useCart();

Object.assign(window, {
  useCart,
  log: useLog(),
  read: () => JSON.parse(JSON.stringify([cart.items, cart.total, cart.note])),
  edits: ["cart.add('jam', $n)", "cart.items.pop()", "cart.items[0].price = $n"],
  edit: () => cart.$patch({ note: "MINE" }),
});
