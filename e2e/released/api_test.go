package released

import (
	"context"
	"fmt"
	"time"

	"graphside/generated"
	"graphside/graphclient"
	"graphside/harvest"
)

// This file uses every released name of the public packages with its released type. Nothing
// in it runs: a change that would break an importer stops it from compiling.

// are compiles only if each argument has the type T.
func are[T any](...T) {}

func _(c *graphclient.Client, o graphclient.Options, info graphclient.Info, failure *graphclient.ToolError) {
	type ctx = context.Context
	are[func() (string, error)](graphclient.Find)
	are[func(string) string](graphclient.Quote)
	are[func(graphclient.Options) *graphclient.Client](graphclient.Open)
	are[func() error](c.Close)
	are[func()](c.Retry)
	are[func() graphclient.Info](c.Info)
	are[func(ctx) error](c.Ready)
	are[func(ctx) ([]graphclient.Project, error)](c.Projects)
	are[func(ctx) ([]graphclient.Tool, error)](c.Tools)
	are[func(ctx, string, string) (graphclient.Rows, error)](c.Query)
	are[func(ctx, graphclient.CoverageRequest) (graphclient.Coverage, error)](c.Coverage)
	are[func(ctx, graphclient.SearchRequest) (graphclient.SearchPage, error)](c.Search)
	are[func(ctx, graphclient.TraceRequest) (graphclient.Trace, error)](c.Trace)

	are[error](graphclient.ErrClosed, graphclient.ErrReindexed, graphclient.ErrStarting, graphclient.ErrTruncated, info.Err, failure)
	are[string](o.Command, o.Dir, info.Name, info.Version, failure.Message, failure.Hint, failure.Status)
	are[[]string](o.Args, o.Env)
	are[int](o.Parallel, info.PID, info.Starts)
	are[time.Duration](o.Handshake, o.Stall, o.Reply, o.Backoff)
}

func _(p graphclient.Project, tool graphclient.Tool, rows graphclient.Rows) {
	are[string](p.Name, p.Root, tool.Name)
	are[[]string](tool.Arguments, rows.Columns)
	are[[][]string](rows.Values)
}

func _(r graphclient.CoverageRequest, c graphclient.Coverage, p graphclient.PathCoverage, e graphclient.CoverageEntry) {
	are[string](graphclient.Unchanged, graphclient.Changed, graphclient.Untracked, graphclient.Missing)
	are[string](r.Project, r.Scope, c.Generation, p.Path, p.Status, p.Freshness, e.Path, e.Kind, e.Detail)
	are[[]string](r.Paths)
	are[bool](r.Fresh, c.Pending)
	are[[]graphclient.PathCoverage](c.Paths)
	are[[]graphclient.CoverageEntry](c.Entries, p.Entries)
	are[[]graphclient.LineRange](e.Ranges)
	are[int](e.Ranges[0].Start, e.Ranges[0].End)
}

func _(r graphclient.SearchRequest, page graphclient.SearchPage, n graphclient.Node) {
	are[string](r.Project, r.NamePattern, r.FilePattern, r.Label, r.Keywords, n.Name, n.QualifiedName, n.Label, n.File)
	are[int](r.MinDegree, r.Limit, r.Offset, page.Total, n.StartLine, n.EndLine, n.In, n.Out)
	are[bool](page.HasMore)
	are[[]graphclient.Node](page.Nodes)
}

func _(r graphclient.TraceRequest, trace graphclient.Trace, c graphclient.TraceCaller) {
	are[string](r.Project, r.Function, c.Name, c.QualifiedName)
	are[int](r.Depth, trace.Total, c.Hop)
	are[[]string](trace.Candidates)
	are[[]graphclient.TraceCaller](trace.Callers)
}

func _(o *harvest.Outputs, h harvest.Harvest, c harvest.Change, d harvest.Drift) {
	are[func(context.Context, string, string) (*harvest.Outputs, error)](harvest.Collect)
	are[func(context.Context, string) (harvest.Harvest, error)](harvest.FromCBM)
	are[func(string) (string, error)](harvest.LockedVersion)
	are[func(string) ([]harvest.Drift, error)](harvest.Verify)
	are[func() ([]harvest.Drift, error)](o.Compare)
	are[func() ([]harvest.Change, error)](o.Write)

	are[error](harvest.ErrDaemon, harvest.ErrMissing, harvest.ErrShape, harvest.ErrLock)
	are[string](o.CBMVersion, h.Version, c.Path, d.Path, d.Problem, d.Diff, d.Fix)
	are[bool](o.Augment, c.Removed)
	are[map[string][]byte](h.Files)
	are[fmt.Stringer](d)
}

func _() {
	are[string](
		generated.CBMVersion, generated.ToolCheckIndexCoverage, generated.ToolDeleteProject, generated.ToolDetectChanges,
		generated.ToolGetArchitecture, generated.ToolGetCodeSnippet, generated.ToolGetGraphSchema,
		generated.ToolIndexRepository, generated.ToolIndexStatus, generated.ToolIngestTraces, generated.ToolListProjects,
		generated.ToolManageAdr, generated.ToolQueryGraph, generated.ToolSearchCode, generated.ToolSearchGraph,
		generated.ToolTracePath, generated.CheckIndexCoveragePaths, generated.CheckIndexCoverageProject,
		generated.CheckIndexCoverageScopeLimit, generated.CheckIndexCoverageScopeOffset, generated.CheckIndexCoverageScopes,
		generated.DeleteProjectProject, generated.DetectChangesBaseBranch, generated.DetectChangesDepth,
		generated.DetectChangesDirection, generated.DetectChangesFormat, generated.DetectChangesLimit,
		generated.DetectChangesProject, generated.DetectChangesScope, generated.DetectChangesSince,
		generated.GetArchitectureAspects, generated.GetArchitecturePath, generated.GetArchitectureProject,
		generated.GetCodeSnippetIncludeNeighbors, generated.GetCodeSnippetProject, generated.GetCodeSnippetQualifiedName,
		generated.GetGraphSchemaProject, generated.IndexRepositoryMode, generated.IndexRepositoryName,
		generated.IndexRepositoryPersistence, generated.IndexRepositoryRepoPath, generated.IndexRepositoryTargetProjects,
		generated.IndexStatusProject, generated.IndexStatusVerbose, generated.IngestTracesProject,
		generated.IngestTracesTraces, generated.ListProjectsIncludeDetails, generated.ListProjectsLimit,
		generated.ListProjectsMetadataOnly, generated.ListProjectsOffset, generated.ManageAdrContent, generated.ManageAdrMode,
		generated.ManageAdrProject, generated.QueryGraphGraph, generated.QueryGraphMaxRows, generated.QueryGraphProject,
		generated.QueryGraphQuery, generated.SearchCodeContext, generated.SearchCodeDebug, generated.SearchCodeFilePattern,
		generated.SearchCodeLimit, generated.SearchCodeMode, generated.SearchCodePathFilter, generated.SearchCodePattern,
		generated.SearchCodeProject, generated.SearchCodeRegex, generated.SearchGraphDetail,
		generated.SearchGraphExcludeEntryPoints, generated.SearchGraphFields, generated.SearchGraphFilePattern,
		generated.SearchGraphFormat, generated.SearchGraphIncludeConnected, generated.SearchGraphLabel,
		generated.SearchGraphLimit, generated.SearchGraphMaxDegree, generated.SearchGraphMinDegree,
		generated.SearchGraphNamePattern, generated.SearchGraphOffset, generated.SearchGraphProject,
		generated.SearchGraphQnPattern, generated.SearchGraphQuery, generated.SearchGraphRelationship,
		generated.SearchGraphSemanticQuery, generated.TracePathCursor, generated.TracePathDepth, generated.TracePathDirection,
		generated.TracePathEdgeTypes, generated.TracePathFormat, generated.TracePathFunctionName,
		generated.TracePathIncludeEvidence, generated.TracePathIncludeTests, generated.TracePathLimit,
		generated.TracePathMode, generated.TracePathParameterName, generated.TracePathProject, generated.TracePathRiskLabels,
		generated.ClientAider, generated.ClientAntigravity, generated.ClientAugment, generated.ClientClaude,
		generated.ClientCline, generated.ClientCodex, generated.ClientCopilotCli, generated.ClientCrush,
		generated.ClientCursor, generated.ClientFactoryDroid, generated.ClientGemini, generated.ClientGoose,
		generated.ClientHermes, generated.ClientJunie, generated.ClientKilocode, generated.ClientKiro,
		generated.ClientMistralVibe, generated.ClientOpenclaw, generated.ClientOpencode, generated.ClientOpenhands,
		generated.ClientQwen, generated.ClientVscode, generated.ClientWarp, generated.ClientWindsurf, generated.ClientZed,
	)
}
