/** Every address is a fragment, so that links work through whatever port or proxy the page came by. */
import { useEffect, useState } from 'preact/hooks';

export const link = (...names: string[]): string => `#/${names.map(encodeURIComponent).join('/')}`;

export const namesIn = (path: string): string[] => path.split('/').filter(Boolean);

export const fileLink = (path: string): string => link('files', ...namesIn(path));

function currentRoute(): string[] {
  return namesIn(location.hash.slice(1)).map((name) => {
    try {
      return decodeURIComponent(name);
    } catch {
      // A percent sign that was typed by hand stands for itself.
      return name;
    }
  });
}

export function useRoute(): string[] {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
