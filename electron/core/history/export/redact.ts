const MARK = '[removed]';

// `x{20}x*` stands for `x{20,}`, which overflows the stack on a few megabytes of base64.

/** Credentials that are known by their shape. */
const SHAPES = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(-----END [A-Z ]*PRIVATE KEY-----|$)/g,
  /\b(sk|pk|rk)[-_](ant-|proj-|live_|test_)?[\w-]{20}[\w-]*/g,
  /\b(gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[abprs]-|AIza)[\w-]{20}[\w-]*/g,
  /\b(AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\beyJ\w{10}\w*\.[\w-]{10}[\w-]*\.[\w-]{10}[\w-]*/g,
];

/** Secrets that are recognised by the label before them. The label is kept. */
const LABELLED = [
  /(\b(?:Bearer|Authorization: Basic) )[\w.~+/=-]{12}[\w.~+/=-]*/g,
  /(:\/\/[^\s:@/]{1,100}:)[^\s@/]{1,200}(?=@)/g,
  /(\b[A-Z0-9_]{0,60}(?:_KEY|TOKEN|SECRET|PASSWORD)=["']?)(?!\$)[^\s"']{6}[^\s"']*/g,
  /((?:api_?key|access_?token|refresh_?token|secret|password)["']?\s{0,3}[:=]\s{0,3}["'])[^\s"']{6}[^\s"']*(?=["'])/gi,
];

/** A tool may have printed a key, and an export is made to be passed on. */
export function redact(text: string): string {
  const shapeless = SHAPES.reduce((rest, shape) => rest.replace(shape, MARK), text);
  return LABELLED.reduce((rest, labelled) => rest.replace(labelled, `$1${MARK}`), shapeless);
}
