import { expect, test } from 'vitest';
import { redact } from './redact';

/** What stands between « and » is the secret. */
test.each([
  'password: «x»',
  'passwords:\n  - «one\n  - two»\npwd: «three»\nhost: db',
  '{"passwords": [«"a", "b"»], "pwd": "/home/ann"}',
  '- **Password:** `«pw»`\n- **API key**: «abc»',
  'password: «correct.horse»\nsecret = «my_secret»\ntoken: «xK(9a»',
  'db:\n  password: «correct horse battery» # the old one\n  host: db',
  '    12\t  POSTGRES_PASSWORD: «mysecretpassword»',
  '+      - MYSQL_ROOT_PASSWORD=«root»',
  'aws_secret_access_key = «wJalr/K7MDENG+bPxRfi»\nregion = eu-west-1',
  'export DB_PASS=«x» && npm start',
  'PGPASSWORD=«a.b» psql',
  'STRIPE_KEY="«two words»"',
  'spring.datasource.password=«hunter2»',
  'config.yml:3:  client_secret: «Xy7(q»',
  '> x-api-key: «abc»',
  'curl -H "X-Auth-Token: «abc123»" -u me:«pw» localhost',
  "curl -H 'Cookie: «sid=abc; theme=dark»' localhost",
  'Set-Cookie: «sid="abc"; Path=/; HttpOnly»\nServer: x',
  '{"cookie": "«sid=abc»", "apiKey": "«a\\"b»", "user": "me"}',
  '{\\"password\\":\\"«pw»\\",\\"user\\":\\"me\\"}',
  'authorization: token «abc123»',
  'Authorization: «0123456789abcdef»',
  "define(['password' => '«pw»']);",
  'const password: string = "«pw»";',
  'redis://:«p@ss»@cache:6379',
  'https://example.org/?access_token=«abc»&page=2',
  'Server=db;User Id=sa;Password=«pw»;Encrypt=true',
  '<password>«pw»</password>',
  '<p>password: «pw»</p><p>Next</p>',
  '- name: DB_PASSWORD\n  value: «pw»',
  'private_key: |\n  «first\n  second»\nnext: 1',
  'mysql -u root -p«pw» shop',
  'deploy --password «pw» --force',
  'machine example.org login me password «pw»',
  '//registry.example/:_authToken=«abc»',
  'Log in with the password: «hunter2» and look around.',
  `Use «whsec_${'a'.repeat(24)}» here`,
])('a secret is removed, and nothing else: %s', (marked) => {
  expect(redact(marked.replace(/[«»]/g, ''))).toBe(marked.replace(/«.*?»/gs, '[removed]'));
});

test.each([
  'Reset the password: click the link, then choose a new one.',
  'The secret is to knead it twice. First pass: read it all.',
  'SyntaxError: Unexpected token: punc',
  'Cookie: a small file that a site keeps.',
  'Authorization: only the owner may delete it.',
  'interface User {\n  password: string;\n  token?: Token;\n  secret: Buffer | undefined;\n}',
  'def login(password: str, token=None):',
  'const token = next;\nthis.secret = value\nif (password === other) return;',
  'password = request.form["password"]\ntoken = get_token()\napi_key = args.key',
  'connect(password=password, user=user)\nlogin({ password: given, token: mine })',
  'password = input("Password: ")',
  'apiKey: process.env.API_KEY,',
  '<label>Password: <input type=password></label>',
  'Write `token = getToken()` and `fetch(url, { credentials: "include" })`.',
  'DB_PASSWORD=$DB_PASSWORD\nTOKEN="$(cat token)"\nAPI_KEY=<your-key>\nSECRET=\nPORT=80',
  'password: {{ vault_password }}\npassword:\n  minLength: 8',
  'max_tokens: 4096\nsort_key = name\nkey: value\nbypass: yes\nPWD=/home/me',
  'docker login --password-stdin\nToken::Comma\nhttp://localhost:3000/@me',
])('prose and code stay as they are: %s', (text) => {
  expect(redact(text)).toBe(text);
});

test('colours hide no label', () => {
  expect(redact('\x1b[34m"password"\x1b[0m: \x1b[32m"pw"\x1b[0m')).toBe('"password": "[removed]"');
});

test('a line of nothing but labels is read to its end', () => {
  for (const piece of ['token=$a(', 'token:a(', 'Cookie: a="b', 'curl ', 'password: "$(', '://a:'])
    expect(redact(`${piece.repeat(10_000)}\nDB_PASS=x`).endsWith('DB_PASS=[removed]')).toBe(true);
});
