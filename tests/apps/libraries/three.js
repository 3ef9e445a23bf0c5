import { BoxGeometry, Mesh, MeshBasicMaterial, Scene } from "three";

const scene = new Scene();
for (const name of ["a", "b", "c"])
  scene.add(Object.assign(new Mesh(new BoxGeometry(), new MeshBasicMaterial()), { name }));
const last = scene.children.at(-1);

Object.assign(window, {
  scene,
  read() {
    scene.updateMatrixWorld();
    return scene.toJSON();
  },
  edits: [
    "scene.children[$i].translateX($n)",
    "scene.children[0].material.color.set('#$n')",
    "scene.add(scene.children[0].clone())",
  ],
  edit: () => Object.assign(last, { name: "MINE" }),
});
