// The server's advice names the fields of a request. The pages name their own controls instead.

/** @type {[field: RegExp, control: string][]} */
const CONTROLS = [
  [/set "relation" to "custom"/, "choose “Custom” under Relation"],
  [/Set columns\.z\b/, "Choose the redshift column"],
  [/Set columns\.[xy]\.unit\b/, "Set its unit"],
  [/set columns\.y\.upper_limit\b/, "choose that column under “Upper limits”"],
  [/set y_ez_power to 0/, "set its power of E(z) to 0 in the next step"],
  [/as selection\.threshold\b/, "as a threshold for each object"],
  [/sampling\.budget or sampling\.draws/, "the sampler's budget or draws"],
];

/** @param {string} message */
export function inPageTerms(message) {
  return CONTROLS.reduce((text, [field, control]) => text.replace(field, control), message);
}
