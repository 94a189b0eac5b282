// A bot over the JSON protocol: it sets its workers to gather, and stops once they have brought something home.
import { once } from "node:events";
import WebSocket from "ws";

const socket = new WebSocket(process.argv[2], "myriad.json");
const waiting = new Map();
let lastId = 0;
let stock;

function ask(request) {
  socket.send(JSON.stringify({ ...request, id: ++lastId }));
  return new Promise((resolve) => waiting.set(lastId, resolve));
}

function stop(text, code) {
  console.log(text);
  process.exit(code);
}

socket.on("error", ({ message }) => stop(`No connection: ${message}`, 1));
socket.on("close", (_, reason) => stop(`Closed: ${reason}`, 1));
socket.on("message", (text) => {
  const message = JSON.parse(text);
  waiting.get(message.reply_to)?.(message);
  waiting.delete(message.reply_to);
  if (message.type === "refused") stop(`Refused: ${message.reason}`, 1);
  if (message.type !== "treasury") return;
  const total = Object.values(message.goods).reduce((sum, amount) => sum + amount);
  if (total > stock) stop(`Gathered ${total - stock}.`, 0);
  stock = total;
});

await once(socket, "open");
const { player } = await ask({ type: "login" });
const { entities } = await ask({ type: "look" });
const deposits = entities.filter(({ kind }) => ["orchard", "grove", "mine"].includes(kind));
if (deposits.length === 0) stop("There is nothing to gather in sight.", 1);
for (const worker of entities.filter(({ kind, owner }) => kind === "worker" && owner === player)) {
  const distance = ({ at }) => Math.hypot(at[0] - worker.at[0], at[1] - worker.at[1]);
  const [nearest] = deposits.sort((a, b) => distance(a) - distance(b));
  const { tick } = await ask({ type: "gather", units: [worker.id], target: nearest.id });
  console.log(`Worker ${worker.id} goes to the ${nearest.kind} on tick ${tick}.`);
}
