import { withoutColors } from '../../../formats/escape';
import { labelledSecrets } from './labelled-secrets';

const MARK = '[removed]';

// `x{20}x*` stands for `x{20,}`, which overflows the stack on a few megabytes of base64.

/** Credentials that are known by their shape. */
const SHAPES = [
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|$)/g,
  /\b(sk|pk|rk)[-_](ant-|proj-|live_|test_)?[\w-]{20}[\w-]*/g,
  /\b(gh[pousr]_|github_pat_|glpat-|npm_(?!config|package)|hf_|xox[abeprs]-|xapp-|AIza|GOCSPX-|ya29\.)[\w-]{20}[\w-]*/g,
  /\b(gsk_|whsec_|shp(at|ca|pa|ss)_|lin_api_|ntn_|dop_v1_|dckr_pat_|glsa_|figd_|pypi-AgE|hv[sb]\.|AGE-SECRET-KEY-)[\w-]{20}[\w-]*/g,
  /\bSG\.[\w-]{22}\.[\w-]{43}/g,
  /\b(AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\beyJ\w{10}\w*\.[\w-]{10}[\w-]*\.[\w-]{10}[\w-]*/g,
];

/** Secrets that are known by their place in a header, an address or a command. What comes before them is kept. */
const PLACED = [
  /(\bBearer )[\w.~+/=-]{12}[\w.~+/=-]*/g,
  /(\bAuthorization\\?["']?[:=] ?\\?["']?(?:Basic|Bearer|Token|Bot|ApiKey) )[\w.~+/=-]+/gi,
  /(\bAuthorization\\?["']?: ?\\?["']?)(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{12}[\w.~+/=-]*/gi,
  /(\bCookie\\?["']?: ?\\?["']?|--cookie[ =]["']?|\bcurl\b.{0,500}? -b ["']?)[\w.%-]{1,100}=(?:"(?=[\w%]))?(?:[^\r\n"'\\<]{0,4096}="(?=[\w%])|[^\r\n"'\\<]{0,4096}"(?=; )){0,50}[^\r\n"'\\<]*/gi,
  /(:\/\/[^\s:@/]{0,100}:)[^\s/]{1,200}(?=@)/g,
  /(\bhooks\.slack\.com\/services\/|\bdiscord\.com\/api\/webhooks\/)[\w/-]+/g,
  /(\bcurl\b.{0,500}? (?:-u|--user) ["']?[^\s:]{1,100}:)(?!\$)[^\s"']+/g,
  /(\bmysql\w{0,10} .{0,200}?(?<= )-p["']?|\bsshpass -p ?["']?)(?!\$)[^\s"']+/g,
  /(\blogin \S{1,100}\s{1,20}password )\S+(?=\r?$)/gm,
  /((?:passwords?|passphrases|tokens|api[_-]?keys):[ \t]{0,40}\r?\n[ \t]{0,80}- ).*(?:\r?\n[ \t]{0,80}- .*){0,500}/gi,
  /((?:passwords|passphrases|api[_-]?keys)\\?["']?: ?\[)[^\]]{1,2000}/gi,
  /("auth": ?")[\w+/=]{12}[\w+/=]*/g,
];

/** A tool may have printed a key, and an export is made to be passed on. */
export function redact(text: string): string {
  // A colour's escape could stand between a label and its value.
  const shapeless = SHAPES.reduce((rest, shape) => rest.replace(shape, MARK), withoutColors(text));
  const rest = PLACED.reduce((left, placed) => left.replace(placed, `$1${MARK}`), shapeless);
  let [kept, from] = ['', 0];
  for (const { start, end } of labelledSecrets(rest)) [kept, from] = [kept + rest.slice(from, start) + MARK, end];
  return kept + rest.slice(from);
}
