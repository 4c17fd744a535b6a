// What a tool is: what an assistant is told of it, its parameters, and the function that runs it.

import type { z } from 'zod';
import type { Workspace } from '../../../actions/workspace.ts';

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  readonly name: string;
  readonly description: string;
  readonly parameters: Shape;
  /** The tool is offered only under `--as`. */
  readonly writes?: boolean;
  /** `as` is the name that the assistant suggests by. */
  run(workspace: Workspace, input: z.infer<z.ZodObject<Shape>>, as?: string): Promise<object>;
}

/** Returns the tool unchanged. It exists so that TypeScript can infer the input from the parameters. */
export const defineTool = <Shape extends z.ZodRawShape>(tool: Tool<Shape>): Tool => tool as Tool;
