import { closestCenter, DndContext, PointerSensor, useSensor, useSensors } from "@dnd-kit/core";
import { arrayMove, SortableContext, useSortable } from "@dnd-kit/sortable";
import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

function Item({ id }) {
  const { listeners, setNodeRef, transform, transition } = useSortable({ id });
  const style = { height: 40, transition, transform: `translateY(${transform?.y ?? 0}px)` };
  return h("li", { ref: setNodeRef, style, ...listeners }, id);
}

function List() {
  const [items, setItems] = useState(["One", "Two", "Three"]);
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 8 } }));
  const onDragEnd = ({ active, over }) =>
    setItems(arrayMove(items, items.indexOf(active.id), items.indexOf(over.id)));
  const rows = items.map((id) => h(Item, { id, key: id }));
  return h(
    DndContext,
    { sensors, onDragEnd, collisionDetection: closestCenter },
    h(SortableContext, { items }, rows),
  );
}

createRoot(document.querySelector("ul")).render(h(List));
