/** A failure is an Error in the daemon's own words. */
export async function request<Answer>(url: string, options?: RequestInit): Promise<Answer> {
  const response = await fetch(url, options);
  if (!response.headers.get('Content-Type')?.includes('json')) throw new Error(await response.text());
  const answer = (await response.json()) as Answer & { error?: string };
  if (!response.ok) throw new Error(answer.error, { cause: response.status });
  return answer;
}

export function post<Answer>(url: string, body: object, headers?: Record<string, string>): Promise<Answer> {
  return request(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
}

export const withQuery = (url: string, query: Record<string, string>): string =>
  `${url}?${new URLSearchParams(query)}`;
