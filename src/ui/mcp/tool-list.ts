// Every tool, in the order that an assistant sees them. A new one is one definition and one line here.

import type { Tool } from './calls/tool.ts';
import { readCommentTool, readDocumentTool } from './tools/read.ts';
import { checkQuoteTool, formLettersTool, organizationsTool, statusTool } from './tools/record.ts';
import { countTool, searchTool } from './tools/search.ts';
import { excerptsTool, suggestTool, topicsTool } from './tools/topics.ts';

export const TOOL_LIST: readonly Tool[] = [
  statusTool,
  searchTool,
  countTool,
  readCommentTool,
  readDocumentTool,
  organizationsTool,
  formLettersTool,
  checkQuoteTool,
  topicsTool,
  excerptsTool,
  suggestTool,
];
