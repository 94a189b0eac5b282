// node reload.mjs TRIALS, for `bench reload`: prints the seconds from each save of a rule until the open page shows it.
import { join } from "node:path";
import { edit, install, onPage, openPage, start, succeed } from "../tests/e2e/authoring.mjs";
import { scratchFolder } from "../tests/e2e/serving.mjs";

process.env.CCACHE_DISABLE = "1";
const endings = [];
const owner = { after: (ending) => endings.push(ending) };
try {
  await install();
  const game = scratchFolder();
  await succeed(game, "myriad", "new", ".", "--name", "timed");
  const page = await openPage(owner, (await start(owner, game, "./run", "dev")).url);
  await onPage(page, () => window.game?.me);
  let shown = "score";
  for (let trial = 1; trial <= Number(process.argv[2]); ++trial) {
    const saved = performance.now();
    edit(join(game, "rules.cpp"), [`.details = {${shown}}`, `.details = {${1000 * trial}}`]);
    shown = 1000 * trial;
    await onPage(page, (score) => window.game?.me?.details.score === score, shown);
    console.log((performance.now() - saved) / 1000);
  }
} finally {
  for (const ending of endings.reverse()) await ending();
}
