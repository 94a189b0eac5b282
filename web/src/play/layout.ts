// The elements and styles of a page that `play` makes, so that its HTML need hold nothing but a script.
import shared from "../shell/shell.css?inline";
import { make } from "../ui/dom";
import own from "./play.css?inline";

export function layOut(title: string): void {
  const plain = (id: string, label = "") => make("button", { id, type: "button" }, label);
  document.title ||= title;
  document.documentElement.lang ||= "en";
  // First, so that the author's own styles win.
  document.head.prepend(make("style", {}, shared, own));
  if (!document.querySelector("link[rel~=icon]")) document.head.append(make("link", { rel: "icon", href: "data:," }));
  if (!document.querySelector("meta[name=viewport]"))
    document.head.append(make("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }));
  document.body.append(
    make(
      "main",
      {},
      make(
        "div",
        { id: "viewport", role: "application", tabIndex: 0, ariaLabel: "The world" },
        make("canvas", { id: "world" }),
      ),
      make(
        "div",
        { id: "hud" },
        make(
          "header",
          { className: "row panel" },
          make("h1", {}, title),
          make("p", { id: "status" }),
          plain("help", "Help"),
          plain("menu", "Menu"),
          plain("account"),
        ),
        make("div", { id: "notices" }),
        make(
          "footer",
          {},
          make("div", { id: "chat" }),
          make("section", { id: "target", className: "panel row", ariaLabel: "Picked" }),
          make("section", { id: "actions", className: "row", ariaLabel: "Actions" }),
          make("section", { id: "watch", className: "panel row", ariaLabel: "Watching", hidden: true }),
        ),
      ),
      make("p", { id: "trouble", role: "alert", className: "panel" }, "Joining…"),
    ),
  );
}
