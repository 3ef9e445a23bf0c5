import { Chart } from "chart.js/auto";
import { TabulatorFull as Tabulator } from "tabulator-tables";
import { adaptData, connect } from "tabwire";
import { board } from "./board.ts";
import docs from "./types.d.ts?raw";
import "./main.css";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const table = new Tabulator("#table", {
  layout: "fitColumns",
  height: "100%",
  nestedFieldSeparator: false,
});
let chart: Chart | undefined;

function drawChart(): void {
  const { type, groupBy, value, color } = board.chart;
  const sums = new Map<unknown, number>();
  for (const row of board.rows)
    sums.set(row[groupBy], (sums.get(row[groupBy]) ?? 0) + Number(row[value]));
  chart?.destroy();
  chart = new Chart(canvas, {
    type,
    data: {
      labels: [...sums.keys()],
      datasets: [
        { label: `${value} by ${groupBy}`, data: [...sums.values()], backgroundColor: color },
      ],
    },
    options: { animation: false, maintainAspectRatio: false },
  });
}

async function draw(): Promise<void> {
  (document.querySelector("h1") as HTMLElement).textContent = board.title;
  const fields = new Set(board.rows.flatMap(Object.keys));
  table.setColumns(
    [...fields].map((field) => ({
      title: field,
      titleFormatter: "plaintext",
      field,
      editor: true,
    })),
  );
  await table.replaceData(board.rows);
  drawChart();
}

table.on("cellEdited", drawChart);
table.on("tableBuilt", async () => {
  await draw();
  const adapted = adaptData(board, {
    docs: `Plain data: change it, and the page redraws.\n${docs}`,
    context: () => ({
      rows: board.rows.length,
      fields: Object.keys(board.rows[0] ?? {}),
      chart: board.chart,
    }),
    settle: draw,
    screenshot: () => canvas.toDataURL(),
  });
  connect({ expose: { board: adapted } });
});
