// As much of OpenAPI as the reference shows.

interface Reference {
  $ref?: string;
}

export interface Schema extends Reference {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  allOf?: Schema[];
  oneOf?: Schema[];
  anyOf?: Schema[];
}

interface Parameter extends Reference {
  name: string;
  description?: string;
  required?: boolean;
  schema: Schema;
}

interface Message extends Reference {
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

interface Operation {
  summary?: string;
  description?: string;
  parameters?: Parameter[];
  requestBody?: Message;
  responses: Record<string, Message>;
}

const METHODS = ["get", "post", "put", "patch", "delete"] as const;

export interface Document {
  paths: Record<string, Partial<Record<(typeof METHODS)[number], Operation>> & { parameters?: Parameter[] }>;
}

export interface Property {
  name: string;
  type: string;
  isRequired: boolean;
  description?: string;
  inner: Property[];
}

export type Call = ReturnType<typeof readCalls>[number];

export function readCalls(document: Document) {
  function resolve<Node extends Reference>({ $ref, ...rest }: Node): Node {
    const steps = $ref?.split("/").slice(1);
    const target = steps?.reduce((node, step) => Reflect.get(node, step), document as object);
    return { ...target, ...rest } as Node;
  }

  function typeOf(given: Schema): string {
    const schema = resolve(given);
    const choices = schema.enum?.map(String) ?? (schema.oneOf ?? schema.anyOf)?.map(typeOf);
    if (choices) return choices.join(" | ");
    if (!schema.items) return [schema.type ?? "object"].flat().join(" | ");
    return typeOf(schema.items)
      .replace(/.* \| .*/, "($&)")
      .concat("[]");
  }

  function toProperty(name: string, schema: Schema, isRequired: boolean, description?: string): Property {
    return {
      name,
      isRequired,
      type: typeOf(schema),
      description: description ?? resolve(schema).description,
      inner: propertiesOf(schema),
    };
  }

  function propertiesOf(given: Schema = {}): Property[] {
    const { items, allOf = [], oneOf, anyOf, properties = {}, required = [] } = resolve(given);
    const own = Object.entries(properties).map(([name, schema]) => toProperty(name, schema, required.includes(name)));
    return [items, ...allOf, (oneOf ?? anyOf)?.[0]].flatMap((part) => (part ? propertiesOf(part) : [])).concat(own);
  }

  const fieldsOf = (message: Message = {}) => propertiesOf(resolve(message).content?.["application/json"]?.schema);

  return Object.entries(document.paths).flatMap(([path, item]) =>
    METHODS.flatMap((method) => {
      const operation = item[method];
      if (!operation) return [];
      const parameters = [...(item.parameters ?? []), ...(operation.parameters ?? [])].map(resolve);
      const replies = Object.entries(operation.responses);
      return {
        method: method.toUpperCase(),
        path,
        summary: operation.summary,
        description: operation.description,
        parameters: parameters.map(({ name, schema, required = false, description }) =>
          toProperty(name, schema, required, description),
        ),
        body: fieldsOf(operation.requestBody),
        reply: fieldsOf(replies[0]?.[1]),
        statuses: replies.map(([status, reply]) => ({ status, description: resolve(reply).description })),
      };
    }),
  );
}
