// The tiles that differ from what the seed generates.
import assert from "node:assert/strict";
import { about } from "./contexts.mjs";

export class Terrain {
  /** By "x,y". Each is a sparse array of 32 rows of 32 tiles. */
  chunks = new Map();
  lastChunk = [0, 0];
  lastTile = 0;

  read(from) {
    while (from.under(about.nextChunk()).flag()) {
      const hasTiles = from.under(about.chunkKey()).flag();
      assert.ok(!from.flag(), "a chunk is not on the map");
      this.lastChunk = this.lastChunk.map((part) => part + Number(from.signed(1)));
      const key = this.lastChunk.join();
      if (hasTiles) this.chunks.set(key, this.readTiles(from, this.chunks.get(key) ?? []));
      else this.chunks.delete(key);
    }
  }

  readTiles(from, tiles) {
    let [x, y, rowStart, move] = [0, 0, 0, 0];
    while (from.under(about.nextTile(move)).flag()) {
      const rows = from.under(about.rowsDown(move)).count();
      const columns = Number(from.under(about.column(3 * Math.min(rows, 2) + move)).signed());
      move = rows === 0 && move !== 0 ? 1 : 2;
      if (move === 2) rowStart += columns;
      x = move === 2 ? rowStart : x + 1 + columns;
      y += rows;
      assert.ok(x >= 0 && x < 32 && y < 32, "a tile is outside its chunk");
      if (!from.under(about.sameState()).flag()) this.lastTile = Number(from.under(about.state()).bits(9));
      tiles[32 * y + x] = this.lastTile;
    }
    return tiles;
  }
}
