import { HyperFormula } from "hyperformula";

const hf = HyperFormula.buildFromArray([[1, 2, "=A1+B1"]], { licenseKey: "gpl-v3" });

Object.assign(window, {
  hf,
  read: () => [hf.getAllSheetsValues(), hf.getAllSheetsSerialized()],
  edit: () => hf.setCellContents({ sheet: 0, row: 0, col: 3 }, "MINE"),
});
