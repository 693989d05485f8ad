// The rules that GitHub puts on a query beyond its schema, and the points that it charges for one.
import {
  type DocumentNode,
  type FieldNode,
  GraphQLError,
  Kind,
  type SelectionSetNode,
  valueFromASTUntyped,
} from 'graphql';

const MAX_NODES = 500_000;

/** Throws for a list with no page size from 1 to 100, and for a query that could give too many nodes. */
export function pointsOf({ definitions }: DocumentNode, variables: Record<string, unknown>): number {
  const fragments = definitions.filter((each) => each.kind === Kind.FRAGMENT_DEFINITION);
  let [nodes, lists] = [0, 0];

  const pageSizeOf = (field: FieldNode): number | undefined => {
    const given = field.arguments?.find(({ name }) => ['first', 'last'].includes(name.value));
    const hasNodes = field.selectionSet?.selections.some(
      (each) => each.kind === Kind.FIELD && each.name.value === 'nodes',
    );
    if (!given && !hasNodes) return undefined;
    const size = given ? Number(valueFromASTUntyped(given.value, variables)) : 0;
    if (size < 1 || size > 100) throw new GraphQLError(`${field.name.value} needs a first or last from 1 to 100.`);
    return size;
  };
  const count = (set: SelectionSetNode | undefined, times: number): void => {
    for (const each of set?.selections ?? []) {
      const size = each.kind === Kind.FIELD ? pageSizeOf(each) : undefined;
      if (size) [nodes, lists] = [nodes + times * size, lists + times];
      const inner =
        each.kind === Kind.FRAGMENT_SPREAD ? fragments.find(({ name }) => name.value === each.name.value) : each;
      count(inner?.selectionSet, times * (size ?? 1));
    }
  };

  for (const each of definitions) if (each.kind === Kind.OPERATION_DEFINITION) count(each.selectionSet, 1);
  if (nodes > MAX_NODES) throw new GraphQLError(`This query could give ${nodes} nodes, and the limit is ${MAX_NODES}.`);
  return Math.max(1, Math.round(lists / 100));
}
