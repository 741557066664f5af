const CONDITION = /^([A-Za-z][\w.-]*)(!=|<=|>=|=|<|>)(.+)$/;

/** Short names for the attributes that are searched most. */
const ATTRIBUTES = new Map([
  ["name", "Job_Name"],
  ["user", "User_List"],
  ["exit", "Exit_status"],
  ...["ncpus", "ngpus", "mem", "walltime", "nodect"].map(
    (resource) => /** @type {const} */ ([resource, `Resource_List.${resource}`]),
  ),
]);

/**
 * Turns what was typed into the job listing's parameters: `fit ncpus>=4` is a word and a condition.
 *
 * @param {string} text
 * @returns {{search: string | undefined, where: string[]}}
 */
export function searchParameters(text) {
  const terms = text.split(/\s+/).filter(Boolean);
  return {
    search: terms.filter((term) => !CONDITION.test(term)).join(" ") || undefined,
    where: terms
      .filter((term) => CONDITION.test(term))
      .map((term) => term.replace(CONDITION, (_, name, sign, value) => (ATTRIBUTES.get(name) ?? name) + sign + value)),
  };
}
