// Finds the values of settings such as `password: x`, and passes over code and prose that only use such a name.

/** How the name of a secret ends. `pass` and `key` alone are everyday words. */
const NAME = [
  'pass(?:word|wd|phrase)',
  'secret(?:_key_base)?',
  'token',
  'credentials?',
  '(?:api|access|account|app|auth|client|encryption|license|master|private|secret|signing|subscription)[_ -]?key(?:-data)?',
  '(?<=[a-z\\d][_.-]|\\bdb|require)(?:pass|pwd)',
  '(?<=; ?)pwd',
  // Not the working directory, whose value is a path.
  String.raw`\bpwd(?="?: "?[^\s"/~](?!:\\))`,
  '(?<=_)(?:key|auth)',
].join('|');
/** What may stand between a name and its value: a sign, the end of an XML tag, a Kubernetes `value:`, or a flag's space. */
const JOINT = [
  String.raw`\\?["']?(?:\]|\*\*)?[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:)(?:\*\*(?= ))?)(?: ?str(?:ing)? =)?[ \t]{0,40}`,
  String.raw`(?<=<[\w.-]{1,60})>`,
  String.raw`["']?\r?\n[ \t\d+→]{0,60}value: `,
  String.raw`(?<=\s--[\w-]{1,60}) (?!-)`,
].join('|');
const LABEL = new RegExp(`(${NAME})(${JOINT})`, 'gi');

/** Longer than any name, with what leads up to it on its line. */
const LOOK_BEHIND = 100;
const LOOK_AHEAD = 200;

const QUOTED = /(\\?["'`])(?<secret>.*?)(?:(?<!\\)\1|$)/dmy;
const WORD = /(?<secret>.*?)(?=\s|<\/|\\[nr"]|["'`](?!\w)|[&;][\w ]{1,40}=|$)/dmy;
const REST_OF_LINE = /(?<secret>.*?)(?= #|<\/|\\[nr"]|["'`][\s,]|["'`]?$)/dmy;
const BLOCK = /[|>][+-]?\r?\n([ \t]+)(?<secret>.*(?:\r?\n\1.*){0,500})/dy;

/** A variable, a template's gap, a mask, or the start of a structure. */
const STAND_IN = /^(\$[{(]|\$[A-Za-z_]+$|\$[A-Z_\d]+$|\{\{|[{[(<]$|\{.*\}$|<.*>$|<input$|\[removed\]|%\w*%?$|[*.…]+$)/;
const KEYWORD =
  /^(str|string|String|bytes|int|number|bool|boolean|any|unknown|true|false|True|False|null|nil|None|undefined|await|new|async|function|required|optional)[,;):]*$/;
const CALL_OR_INDEX = /^[&*]?[A-Za-z_$][A-Za-z_$.?:]*[([<]|^[{[(]/;
const IDENTIFIERS = /^[A-Za-z_$]+(\??\.[A-Za-z_$]+){0,9}[,;)]*$/;

interface Secret {
  text: string;
  start: number;
  end: number;
}

function secretAt(pattern: RegExp, text: string, at: number): Secret | undefined {
  pattern.lastIndex = at;
  const span = pattern.exec(text)?.indices?.groups?.secret;
  return span && { text: text.slice(...span), start: span[0], end: span[1] };
}

/** Whether a value without quotes is part of a program. A bare word that could be either counts as a secret. */
function isCode(word: string, lead: string, after: string): boolean {
  const line = word + (after.split('\n', 1)[0] ?? '').trimEnd();
  if (/\b(const|let|var|val) $|\b(this|self)\.$/.test(lead)) return true;
  if (CALL_OR_INDEX.test(word)) return /[()[\]{}>,;]$|[)\]][ .`]/.test(line);
  if (!IDENTIFIERS.test(word)) return false;
  const isInExpression = /[,;)]$/.test(word) || /^ (\}|\|\|? |\?\? |&& |or )/.test(after);
  return isInExpression || /\.\w*(pass|secret|token|key|value)\w*$/i.test(word);
}

/** The pattern for the secret after a label, if there is one. It goes by the value's start, since a line may be endless. */
function patternAfter(text: string, label: RegExpExecArray): RegExp | undefined {
  const [whole, ending = '', joint = ''] = label;
  const ahead = text.slice(label.index + whole.length, label.index + whole.length + LOOK_AHEAD);
  const before = text.slice(Math.max(0, label.index - LOOK_BEHIND), label.index);
  const lead = before.slice(0, before.search(/(?<![\w-])[\w-]*$/));
  const name = before.slice(lead.length) + ending;
  const isVariable = /^[A-Z][A-Z\d_]*$/.test(name);
  // `SORT_KEY` may be a secret, but `sort_key` seldom is. `first_pass` cannot be told from `db_pass`, and goes.
  if (/^(key|auth)$/i.test(ending) && !isVariable && name !== '_auth') return undefined;

  const quoted = secretAt(QUOTED, ahead, 0)?.text;
  // In `input("Password: ")` the quote ends the label's own string. The three words are `fetch`'s `credentials`.
  if (quoted !== undefined)
    return /^([\s),;]|(omit|include|same-origin)?$)/.test(quoted) || STAND_IN.test(quoted) ? undefined : QUOTED;
  if (secretAt(BLOCK, ahead, 0)) return BLOCK;

  const word = secretAt(WORD, ahead, 0)?.text;
  if (!word || STAND_IN.test(word) || KEYWORD.test(word)) return undefined;
  const after = ahead.slice(word.length);
  const isTight = joint === '=';
  if (!(isVariable && isTight) && !(isTight && /; ?$/.test(lead)) && isCode(word, lead, after)) return undefined;
  if (isTight || joint === '>') return WORD;

  const isInSentence = /[a-z,] $/i.test(lead);
  if (!isInSentence) return REST_OF_LINE;
  const isProse = /^\D+$/.test(word) && (/^ [a-z]/i.test(after) || name === 'token');
  return isProse && !isVariable && !name.startsWith('--') ? undefined : WORD;
}

/** In order, and never overlapping. */
export function* labelledSecrets(text: string): Generator<Secret> {
  const labels = new RegExp(LABEL);
  for (let label = labels.exec(text); label; label = labels.exec(text)) {
    const pattern = patternAfter(text, label);
    const value = pattern && secretAt(pattern, text, labels.lastIndex);
    if (!value) continue;
    labels.lastIndex = value.end;
    yield value;
  }
}
