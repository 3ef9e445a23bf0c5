import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const element = document.body.appendChild(document.createElement("div"));
element.style.height = "300px";
const api = createGrid(element, {
  columnDefs: [{ field: "name" }, { field: "price", filter: true }],
  rowData: ["tea", "jam", "oil"].map((name, price) => ({ name, price })),
  getRowId: ({ data }) => String(data.price),
});

Object.assign(window, {
  api,
  read() {
    const shown = [];
    api.forEachNodeAfterFilterAndSort(({ data }) => shown.push({ ...data }));
    return shown;
  },
  edits: [
    "grid.applyTransaction({add: [{name: 'new', price: $n}]})",
    "grid.applyTransactionAsync({update: [{name: 'late $n', price: 1}]})",
    "grid.applyColumnState({state: [{colId: 'price', sort: ['asc', 'desc', null][$i]}]})",
    "grid.getRowNode('0').setDataValue('name', 'n$n')",
  ],
  edit: () => api.getRowNode("2").setDataValue("name", "MINE"),
});
