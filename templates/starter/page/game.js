import { play } from "./myriad.js";

window.game = play({
  title: "@NAME@",
  about: "Walk about, and pick up gems.",
  avatar: "hero",
  details: ["score"],
  art: "art/art.toml",
  goTo: (to) => ({ type: "walk", to }),
});
