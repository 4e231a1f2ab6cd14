// What each route takes and answers, read off the generated schema.
import type { paths } from "./schema";

type Method = "get" | "post" | "put" | "patch" | "delete";

/** A method and a path below /api, such as "GET /projects/{project}". */
export type Route = { [P in keyof paths]: { [M in Method]: paths[P][M] extends object ? `${Uppercase<M>} ${P}` : never }[Method] }[keyof paths];

type Operation<R> = R extends `${infer M} ${infer P extends keyof paths}` ? paths[P][Lowercase<M> & Method] : never;

/** The parameters of a path or a query. */
type Given<O, Place extends "path" | "query"> = O extends { parameters: { [_ in Place]?: never } } ? object : O extends { parameters: { [_ in Place]?: infer P } } ? P : never;

type Content<O> = O extends { requestBody?: { content: infer C } } ? C : unknown;

/** What a route takes as its body. Anything but JSON is a file. */
export type Body<R extends Route> = Content<Operation<R>> extends { "application/json": infer T } ? T : Content<Operation<R>> extends object ? File : never;

/** The parameters of a route's path and query by name, and its body. */
export type Input<R extends Route> = Given<Operation<R>, "path"> & Given<Operation<R>, "query"> & (Operation<R> extends { requestBody: object } ? { body: Body<R> } : { body?: Body<R> });

export type Answer<R extends Route> = Operation<R> extends { responses: { 200: { content: { "application/json": infer T } } } } ? T : void;
