import { HyperFormula } from "hyperformula";

const hf = HyperFormula.buildFromArray([[1, 2, "=A1+B1"]], { licenseKey: "gpl-v3" });

Object.assign(window, {
  hf,
  read: () => [hf.getAllSheetsValues(), hf.getAllSheetsSerialized()],
  edits: [
    "hf.setCellContents({sheet: 0, row: $i, col: 0}, $n)",
    "hf.addRows(0, [1, 1])",
    "hf.addSheet('S$n')",
  ],
  edit: () => hf.setCellContents({ sheet: 0, row: 0, col: 3 }, "MINE"),
});
