export const MCP_PATH = '/mcp';
export const SESSION_HEADER = 'mcp-session-id';
/** The caller's working folder, as base64url. The stdio bridge and the CLI send it. */
export const CWD_HEADER = 'x-appglass-cwd';
