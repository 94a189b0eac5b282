// An author's art, loaded from a manifest. Loading never fails: what is broken gets a placeholder, and is listed on
// the page with its cause.
import { type AnimationClip, CanvasTexture, LoadingManager, type Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Sound } from "../audio/mixer";
import { make } from "../ui/dom";
import { type BakedModel, bake } from "./bake";
import { type Entry, type Motion, motions, readManifest } from "./manifest";
import { buzz, card, placeholderIcon, placeholderModel } from "./placeholders";

const mostManifestBytes = 2 ** 18;
const mostFileBytes = 2 ** 25;
const mostPixelsAcross = 4096;
const longestSoundSeconds = 30;

export interface Asset extends Pick<Entry, "scale" | "turn" | "shape" | "colour"> {
  model?: BakedModel;
  /** A card or a placeholder always faces the camera. */
  drawnAs?: "model" | "card" | "placeholder";
  /** An address for an image. */
  icon?: string;
  sounds: Map<string, Sound>;
}

async function download(address: URL, mostBytes = mostFileBytes): Promise<Blob> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const blob = await response.blob();
  if (blob.size > mostBytes) throw new Error(`it has ${blob.size} bytes, over the limit of ${mostBytes}`);
  return blob;
}

async function loadImage(address: URL): Promise<HTMLImageElement> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(await download(address)) });
  await image.decode().catch(() => Promise.reject(new Error("it is not an image")));
  if (Math.max(image.width, image.height) > mostPixelsAcross)
    throw new Error(`it is over ${mostPixelsAcross} pixels across`);
  return image;
}

async function loadSound(address: URL): Promise<Sound> {
  const bytes = await (await download(address)).arrayBuffer();
  const wave = await new OfflineAudioContext(1, 1, 48_000).decodeAudioData(bytes);
  if (wave.duration > longestSoundSeconds) throw new Error(`it lasts over ${longestSoundSeconds} seconds`);
  return [{ wave, hertz: 0, ms: wave.duration * 1000 }];
}

/** One that the manifest does not name is found by its own name: a clip called "Idle" needs no entry. */
function clipsOf(all: readonly AnimationClip[], names: Entry["animations"]): Partial<Record<Motion, AnimationClip>> {
  const clipFor = (motion: Motion) => {
    const wanted = names[motion];
    const clip = all.find(({ name }) => (wanted ? name === wanted : name.toLowerCase() === motion));
    if (clip || !wanted) return clip;
    throw new Error(`it has no animation "${wanted}"; it has ${all.map(({ name }) => name).join(", ") || "none"}`);
  };
  return Object.fromEntries(motions.map((motion) => [motion, clipFor(motion)]));
}

async function loadModel(address: URL, names: Entry["animations"], playsFirst: boolean): Promise<BakedModel> {
  const bytes = await (await download(address)).arrayBuffer();
  const folder = new URL(".", address).href;
  let lacking = "";
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(data|blob):/.test(url) || new URL(url).origin === address.origin) return url;
    throw new Error(`it refers to another server: ${url.slice(0, 80)}`);
  });
  manager.onError = (url) => {
    lacking = /^(data|blob):/.test(url) ? "an image inside it" : url.replace(folder, "");
  };
  const { scene, animations } = await new GLTFLoader(manager)
    .parseAsync(bytes, folder)
    .catch(({ message }: Error) => Promise.reject(new Error(`it is not a usable glTF file (${message})`)));
  if (lacking) throw new Error(`${lacking} cannot be loaded`);
  return bake(scene, playsFirst ? { idle: animations[0] } : clipsOf(animations, names));
}

export class Art {
  readonly kinds = new Map<string, Asset>();
  readonly events = new Map<string, Asset>();
  readonly faults: string[] = [];
  /** How many times each kind has been drawn in each motion, for tests and the browser's console. */
  readonly played: Record<string, Partial<Record<Motion, number>>> = Object.create(null);
  private list?: HTMLElement;

  async load(manifest: string): Promise<void> {
    const base = new URL(manifest, location.href);
    try {
      const read = readManifest(await (await download(base, mostManifestBytes)).text());
      const all = (["kinds", "events"] as const).flatMap((section) =>
        [...read[section]].map(async ([name, entry]) => {
          this[section].set(name, await this.loadAsset(base, name, entry, section === "events"));
        }),
      );
      await Promise.all(all);
    } catch (error) {
      this.reportFault(`${manifest}: ${(error as Error).message}`);
    }
  }

  /** The kind's own sound for the event comes before the event's. */
  soundOf(event: string, kind = ""): Sound | undefined {
    return this.kinds.get(kind)?.sounds.get(event) ?? this.events.get(event)?.sounds.get("");
  }

  private async loadAsset(base: URL, name: string, entry: Entry, isEvent: boolean): Promise<Asset> {
    const attempt = <T>(file: string, load: (address: URL) => Promise<T>) =>
      load(new URL(file.split("/").map(encodeURIComponent).join("/"), base)).catch((error: Error) => {
        this.reportFault(`${name}: ${file}: ${error.message}`);
        return undefined;
      });
    const { scale, turn, shape, colour } = entry;
    const asset: Asset = { scale, turn, shape, colour, sounds: new Map() };
    const placeholder = (label: string) =>
      Object.assign(asset, { model: bake(placeholderModel(label)), drawnAs: "placeholder", scale: 1, turn: 0 });
    if (entry.fault) {
      this.reportFault(entry.fault);
      return Object.assign(placeholder(name), { icon: placeholderIcon(name) });
    }
    for (const [occasion, file] of Object.entries(entry.sounds))
      asset.sounds.set(occasion, (await attempt(file, loadSound)) ?? buzz);
    if (entry.icon) asset.icon = (await attempt(entry.icon, loadImage))?.src ?? placeholderIcon(name);

    let texture: Texture | undefined;
    if (entry.texture) {
      const image = await attempt(entry.texture, loadImage);
      if (!image) return placeholder(`${name}: ${entry.texture}`);
      texture = Object.assign(new CanvasTexture(image), { flipY: !entry.model });
      if (!entry.model) return Object.assign(asset, { model: bake(card(texture)), drawnAs: "card" });
    }
    if (!entry.model) return asset;
    const model = await attempt(entry.model, (address) => loadModel(address, entry.animations, isEvent));
    if (!model) return placeholder(`${name}: ${entry.model}`);
    for (const part of model.parts) part.texture = texture ?? part.texture;
    return Object.assign(asset, { model, drawnAs: "model" });
  }

  private reportFault(fault: string): void {
    this.faults.push(fault);
    console.warn(`Broken art: ${fault}`);
    if (!this.list) {
      this.list = make("ul");
      const details = make("details", { open: true }, make("summary", {}, "Broken art"), this.list);
      document.body.append(make("aside", { id: "broken-art", className: "panel", ariaLabel: "Broken art" }, details));
    }
    this.list.append(make("li", {}, fault.slice(0, 400)));
  }
}
