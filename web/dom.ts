// Builds elements. Text only ever becomes a text node, so nothing that is pasted can be markup.

export type Child = Node | string | false | undefined | Child[];

function nodes(children: Child[]): (Node | string)[] {
	return children.flatMap((child) => (Array.isArray(child) ? nodes(child) : child || []));
}

export function fill(parent: Element, ...children: Child[]): void {
	const fragment = document.createDocumentFragment();
	for (const node of nodes(children)) fragment.append(node);
	parent.replaceChildren(fragment);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
	tag: Tag,
	className: string,
	...children: Child[]
): HTMLElementTagNameMap[Tag] {
	const made = document.createElement(tag);
	if (className) made.className = className;
	fill(made, children);
	return made;
}

export function code(text: string): HTMLElement {
	return element("code", "", text);
}

export function button(className: string, label: Child, onClick: () => void): HTMLButtonElement {
	const made = element("button", className, label);
	made.type = "button";
	made.onclick = onClick;
	return made;
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
	return document.getElementById(id) as T;
}

/** Its body is made when it is first opened. */
export function details(summary: Child, isOpen: boolean, body: () => Child): HTMLDetailsElement {
	const made = element("details", "", element("summary", "", summary));
	const addBody = (): void => {
		if (made.open && made.childElementCount === 1) made.append(element("div", "body", body()));
	};
	made.open = isOpen;
	made.ontoggle = addBody;
	addBody();
	return made;
}

/** The first `most` items, and a button for the others. */
export function some<T>(items: T[], most: number, show: (item: T) => Child): Child {
	const more = button("more", `Show ${items.length - most} more`, () => {
		const rest = element("div", "", items.slice(most).map(show));
		more.replaceWith(rest);
		rest.querySelector<HTMLElement>("summary, button")?.focus();
	});
	return [items.slice(0, most).map(show), items.length > most && more];
}

/** A table that may be wider than the screen. The keyboard can scroll it. */
export function table(caption: Child, heading: Child[], rows: Child[][]): HTMLElement {
	const row = ([first, ...cells]: Child[]): HTMLElement =>
		element(
			"tr",
			"",
			element("th", "", first),
			cells.map((cell) => element("td", "", cell)),
		);
	const headings = heading.map((cell) => element("th", "", cell));
	const frame = element(
		"div",
		"scrolls",
		element(
			"table",
			"",
			element("caption", "", caption),
			element("thead", "", element("tr", "", headings)),
			element("tbody", "", rows.map(row)),
		),
	);
	frame.tabIndex = 0;
	return frame;
}

/** As Map.groupBy(), which Debian's TypeScript does not know. */
export function groupBy<T, Key>(items: T[], keyOf: (item: T) => Key): Map<Key, T[]> {
	const groups = new Map<Key, T[]>();
	for (const item of items) {
		const group = groups.get(keyOf(item)) ?? [];
		group.push(item);
		groups.set(keyOf(item), group);
	}
	return groups;
}
