// The operator's page. The password is sent once and not kept, so a lost connection means logging in again.
import "./monitor.css";
import { element, sentence, write } from "@myriad/web/ui";
import { type Catalogue, MonitorConnection } from "./connection";
import { Costs } from "./costs";
import { Inspector } from "./inspector";
import { Playground } from "./playground";
import { Regions } from "./regions";

const refreshMs = 1000;

const input = (id: string) => element<HTMLInputElement>(id);
const complain = ({ message }: Error) => write("trouble", `${sentence(message)}.`);

function showViews(shown: boolean): void {
  for (const id of ["views", "pausing", "leave"]) element(id).hidden = !shown;
  element("login").hidden = shown;
}

async function watch(connection: MonitorConnection, catalogue: Catalogue): Promise<void> {
  document.title = `Monitor of ${catalogue.game}`;
  write("title", document.title);
  let wanted = false;
  let wake = () => {};
  const playground = new Playground(connection, catalogue);
  const inspector = new Inspector(connection, {
    player: (player) => playground.suggest("command", player),
    entity: (id) => playground.suggest("message", id),
    changed: () => {
      wanted = true;
      wake();
    },
  });
  const regions = new Regions((cell) => inspector.listRegion(cell));
  const costs = new Costs();

  const refreshAll = async () => {
    const overview = await connection.ask("overview");
    regions.show(overview);
    costs.show(overview);
    const rate = costs.ticksPerSecond?.toFixed(1) ?? "…";
    write(
      "summary",
      `Tick ${overview.tick}, at ${rate} of ${catalogue.ticks_per_second} a second. Online: ${overview.online}.`,
    );
    await inspector.refresh();
  };

  while (connection.isOpen) {
    const refresh = wanted ? inspector.refresh() : input("paused").checked ? undefined : refreshAll();
    wanted = false;
    await refresh?.catch((error: Error) => connection.isOpen && complain(error));
    if (wanted) continue;
    await new Promise<void>((resolve) => {
      wake = resolve;
      setTimeout(resolve, refreshMs);
    });
  }
}

async function logIn(): Promise<void> {
  let loggedIn = false;
  const connection = new MonitorConnection((reason) => {
    if (!loggedIn) return;
    showViews(false);
    complain(new Error(`the connection ended: ${reason}. Log in again`));
  });
  const credentials = { user: input("user").value.trim(), password: input("password").value };
  input("password").value = "";
  const catalogue = await connection.ask("login", credentials);
  loggedIn = true;
  write("trouble", "");
  showViews(true);
  input("paused").focus();
  await watch(connection, catalogue);
}

element("login").onsubmit = (event) => {
  event.preventDefault();
  logIn().catch(complain);
};
element("leave").onclick = () => location.reload();
