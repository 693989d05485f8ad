import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Home } from '../../system/home/home';
import { storeFile, storeImage, storeText, sweepUploads } from './uploads';

test('images are swept after seven days, unless a draft still holds them', async () => {
  const home = new Home();
  const images = await Promise.all(['a', 'b'].map((name) => storeImage(home, name, Buffer.from('GIF89a'))));
  const kept = async (days: number): Promise<boolean[]> => {
    await sweepUploads(home, images.slice(1), Date.now() + days * 86_400_000);
    return images.map(({ path }) => existsSync(path));
  };
  expect(await kept(6)).toEqual([true, true]);
  expect(await kept(8)).toEqual([false, true]);
});

test('attached text and dropped files stay, since a conversation names their paths', async () => {
  const home = new Home();
  const files = [await storeText(home, 'a log'), await storeFile(home, 'shot.gif', Buffer.from('GIF89a'))];
  await sweepUploads(home, [], Date.now() + 400 * 86_400_000);
  expect(files.map(({ path }) => existsSync(path))).toEqual([true, true]);
});
