package org.millrace.tools.pbs.qmgr;

import java.util.List;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;

/** One thing that qmgr is told to do. Names are as typed, so they may end in {@code @SERVER}. */
sealed interface Directive {
    /** {@code create}, {@code delete}, {@code set} or {@code unset}. */
    record Change(Verb verb, Kind kind, List<String> names, List<Setting> settings) implements Directive {}

    /**
     * {@code list}, or {@code print} if {@code loadable}. Words that stand alone after the kind arrive as names, though
     * they may turn out to be attributes.
     */
    record Show(boolean loadable, Kind kind, List<String> names, List<String> attributes) implements Directive {}

    record Activate(Kind kind, List<String> names) implements Directive {}

    /** {@code import} if {@code inwards}, else {@code export}. The file {@code -} is standard input or output. */
    record Transfer(boolean inwards, String hook, HookContent content, boolean base64, String file)
            implements Directive {}

    record Explain(String topic) implements Directive {}

    record Quit() implements Directive {}
}
