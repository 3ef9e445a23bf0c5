import { autorun, configure, makeAutoObservable, toJS } from "mobx";
import { adaptData, connect } from "tabwire";

configure({ enforceActions: "never" });
class Shop {
  note = "";
  prices = new Map([["tea", { cents: 3 }]]);
  tags = new Set(["new"]);
  orders = [];
  constructor() {
    makeAutoObservable(this);
  }
  get count() {
    return this.orders.length;
  }
  order(name) {
    this.orders.push({ name });
  }
}
const shop = new Shop();
const read = () => [shop.note, [...toJS(shop.prices)], [...shop.tags], toJS(shop.orders)];
const output = document.body.appendChild(document.createElement("p"));
autorun(() => output.replaceChildren(JSON.stringify([read(), shop.count])), { delay: 30 });

Object.assign(window, {
  session: connect({ expose: { shop: adaptData(shop) } }),
  read,
  edits: [
    "shop.prices.set('p$i', {cents: $n})",
    "shop.prices.get('tea').cents = $n",
    "shop.prices.delete('p$i')",
    "shop.tags.add('t$n')",
    "shop.tags.clear()",
    "shop.order('o$n')",
  ],
  edit: () => Object.assign(shop, { note: "MINE" }),
});
