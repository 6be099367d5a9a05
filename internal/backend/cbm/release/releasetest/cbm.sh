# Each step is a function, so that a test can replace one.
status() { echo 'daemon: not running'; exit 1; }
stop() { :; }
clients() { printf 'Known clients:\n  claude    One\n  augment   Two\n  open-pad  Three\n\nPick some.\n'; }
agent() {
	printf -- '---\nname: %s\ndescription: A handoff from the parent.\n---\nCheck what the parent found.\n' "$1" >".augment/agents/$1.md"
}
emit() {
	mkdir -p .claude/skills/codebase-memory .augment/rules .augment/agents
	printf -- '---\nname: codebase-memory\ndescription: "Ask the graph: it knows."\n---\n\n# Graph %s\n' "$version" >.claude/skills/codebase-memory/SKILL.md
	printf '<!-- codebase-memory-mcp:start -->\nTry the graph first.\n<!-- codebase-memory-mcp:end -->\n' >.augment/rules/codebase-memory.md
	for name in codebase-memory codebase-memory-scout codebase-memory-auditor; do agent $name; done
}
after() { :; }
argument=name_pattern
serve() {
	while read -r line; do
		id=${line#*'"id":'}
		case $line in
		*'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"stand-in","version":"1"}}' ;;
		*'"tools/list"'*) result='{"tools":[{"name":"search_graph","inputSchema":{"type":"object","properties":{"project":{},"'$argument'":{}}}}]}' ;;
		*) continue ;;
		esac
		echo '{"jsonrpc":"2.0","id":'"${id%%,*}"',"result":'"$result}"
	done
}
main() {
	echo "$*" >>"$calls"
	case $* in
	--version) echo "codebase-memory-mcp $version" ;;
	'daemon status') status ;;
	'daemon stop') stop ;;
	'install --clients') clients ;;
	'install '*) cd "$HOME" && test -d .claude && test -d .augment && emit && after ;;
	'') serve ;;
	*) exit 2 ;;
	esac
}
