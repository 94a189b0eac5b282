import { play } from "./myriad.js";

window.game = play({
  title: "Herd",
  about: "Whistle near sheep, and lead them home to your pen. Wolves keep away from you.",
  avatar: "shepherd",
  details: ["wool"],
  art: "art/art.toml",
  goTo: (to) => ({ type: "walk", to }),
  actions: [{ label: "Whistle", key: "Space", command: () => ({ type: "whistle" }) }],
});
