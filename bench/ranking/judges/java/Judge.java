// Prints what javac says of a corpus, as the JSON that ../../truth.go describes.
// It runs in the corpus's root, and reads the paths of the files to judge from stdin, one on each line.

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.type.TypeKind;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

public class Judge {
  record Place(String file, long line, String name) {
    String fields() {
      return "\"file\":" + quote(file) + ",\"line\":" + line + ",\"name\":" + quote(name);
    }
  }

  private final Trees trees;
  private final Map<Element, Place> definitions = new LinkedHashMap<>();
  private final List<String> references = new ArrayList<>();
  private final List<String> unknown = new ArrayList<>();

  Judge(Trees trees) {
    this.trees = trees;
  }

  public static void main(String[] args) throws IOException {
    String input = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
    List<String> files = input.lines().filter(file -> !file.endsWith("module-info.java")).toList();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var sources = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8).getJavaFileObjectsFromStrings(files);
    // The dependencies are not installed, so javac is told to go on after errors.
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    JavacTask task = (JavacTask) compiler.getTask(null, null, diagnostic -> {}, options, null, sources);
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();

    Judge judge = new Judge(Trees.instance(task));
    for (CompilationUnitTree unit : units) {
      judge.new Declarations(unit).scan(unit, null);
    }
    for (CompilationUnitTree unit : units) {
      judge.new Uses(unit).scan(unit, null);
    }
    System.out.write(judge.json(files).getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }

  private String json(List<String> files) {
    // CBM ranks a field as a variable, so none is marked as a field here.
    List<String> defined = definitions.values().stream().map(at -> "{" + at.fields() + ",\"lines\":[" + at.line() + "]}").toList();
    return "{\"files\":[" + files.stream().map(Judge::quote).collect(Collectors.joining(","))
        + "],\"definitions\":[" + String.join(",", defined)
        + "],\"references\":[" + String.join(",", references)
        + "],\"unknown\":[" + String.join(",", unknown) + "]}";
  }

  private static String quote(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  /** Walks one file. What javac made up, such as a default constructor, has no end. */
  private abstract class Walker extends TreePathScanner<Void, Void> {
    final CompilationUnitTree unit;
    final String file;

    Walker(CompilationUnitTree unit) {
      this.unit = unit;
      this.file = Path.of("").toAbsolutePath().relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
    }

    long end(Tree tree) {
      return tree == null ? -1 : trees.getSourcePositions().getEndPosition(unit, tree);
    }

    Place place(long offset, String name) {
      return new Place(file, unit.getLineMap().getLineNumber(offset), name);
    }
  }

  private class Declarations extends Walker {
    private final CharSequence text;

    Declarations(CompilationUnitTree unit) throws IOException {
      super(unit);
      this.text = unit.getSourceFile().getCharContent(true);
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
      declare(tree, tree.getModifiers(), tree.getSimpleName().toString());
      return super.visitClass(tree, unused);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
      boolean constructs = tree.getReturnType() == null;
      ClassTree owner = (ClassTree) getCurrentPath().getParentPath().getLeaf();
      declare(tree, constructs ? tree.getModifiers() : tree.getReturnType(), (constructs ? owner.getSimpleName() : tree.getName()).toString());
      return super.visitMethod(tree, unused);
    }

    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
      if (getCurrentPath().getParentPath().getLeaf() instanceof ClassTree) {
        declare(tree, tree.getType(), tree.getName().toString());
      }
      return super.visitVariable(tree, unused);
    }

    /** The trees do not say where a name is, so it is looked for after the part before it. */
    private void declare(Tree tree, Tree before, String name) {
      Element element = trees.getElement(getCurrentPath());
      if (element == null || name.isEmpty() || end(tree) < 0) {
        return;
      }
      Matcher word = Pattern.compile("\\b" + Pattern.quote(name) + "\\b").matcher(text);
      if (word.find((int) Math.max(end(before), trees.getSourcePositions().getStartPosition(unit, tree)))) {
        definitions.put(element, place(word.start(), name));
      }
    }
  }

  private class Uses extends Walker {
    Uses(CompilationUnitTree unit) {
      super(unit);
    }

    @Override
    public Void visitImport(ImportTree tree, Void unused) {
      return null;
    }

    @Override
    public Void visitIdentifier(IdentifierTree tree, Void unused) {
      use(tree.getName().toString());
      return null;
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
      use(tree.getIdentifier().toString());
      return super.visitMemberSelect(tree, unused);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
      use(tree.getName().toString());
      return super.visitMemberReference(tree, unused);
    }

    /** `new T()` calls both the class and a constructor. */
    private void use(String name) {
      TreePath path = getCurrentPath();
      if (end(path.getLeaf()) < 0) {
        return;
      }
      Place at = place(end(path.getLeaf()) - 1, name);
      Element element = trees.getElement(path);
      if (element == null || element.asType().getKind() == TypeKind.ERROR) {
        unknown.add("{" + at.fields() + "}");
      }
      if (path.getParentPath().getLeaf() instanceof ParameterizedTypeTree generic && generic.getType() == path.getLeaf()) {
        path = path.getParentPath();
      }
      Tree parent = path.getParentPath().getLeaf();
      boolean created = parent instanceof NewClassTree creation && creation.getIdentifier() == path.getLeaf();
      add(at, element, created || parent instanceof MethodInvocationTree call && call.getMethodSelect() == path.getLeaf());
      if (created) {
        add(at, constructorOf(path.getParentPath()), true);
      }
    }

    /** For an anonymous class, javac makes up a constructor that only calls the one which is meant. */
    private Element constructorOf(TreePath creation) {
      ClassTree body = ((NewClassTree) creation.getLeaf()).getClassBody();
      if (body != null && !body.getMembers().isEmpty() && body.getMembers().get(0) instanceof MethodTree made && end(made) < 0
          && made.getBody().getStatements().get(0) instanceof ExpressionStatementTree call) {
        return trees.getElement(new TreePath(creation, call.getExpression()));
      }
      return trees.getElement(creation);
    }

    private void add(Place at, Element element, boolean call) {
      Place to = definitions.get(element);
      if (to != null && (to.name().equals(at.name()) || element.getKind() == ElementKind.CONSTRUCTOR && call)) {
        references.add("{\"file\":" + quote(file) + ",\"line\":" + at.line() + ",\"call\":" + call
            + ",\"from\":{" + holder().fields() + "},\"to\":{" + to.fields() + "}}");
      }
    }

    private Place holder() {
      for (TreePath path = getCurrentPath(); path != null; path = path.getParentPath()) {
        boolean defines = path.getLeaf() instanceof MethodTree || path.getLeaf() instanceof ClassTree || path.getLeaf() instanceof VariableTree;
        if (defines && definitions.containsKey(trees.getElement(path))) {
          return definitions.get(trees.getElement(path));
        }
      }
      return new Place(file, 0, "");
    }
  }
}
