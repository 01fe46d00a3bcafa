// The home page: a way in for a catalogue, and all that is stored.

import { getVocabulary } from "../api.js";
import { setTitle } from "../router.js";
import { h } from "../ui/dom.js";
import { addCatalogue } from "./add.js";
import { library } from "./library.js";

/** @param {import("../router.js").Route} route */
export async function view(route) {
  const vocabulary = await getVocabulary();
  const stored = await library(route, vocabulary.models);
  setTitle("Catalogues and fits");
  return h("div", { class: "split home" }, addCatalogue(vocabulary, route.signal), stored);
}
