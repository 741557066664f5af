package org.millrace.tools.pbs.status.layout;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.millrace.model.status.Status;

/** Leaves out an object that has been shown already, as JSON's keys must be unique. It remembers every name. */
public final class DistinctView implements View {
    private final View view;
    private final Set<String> shown = new HashSet<>();

    private DistinctView(View view) {
        this.view = view;
    }

    /** One operand names nothing twice, and may name a million objects. */
    public static View ofOperands(List<String> operands, View view) {
        return operands.size() > 1 ? new DistinctView(view) : view;
    }

    @Override
    public void add(Status object) {
        if (shown.add(object.name())) {
            view.add(object);
        }
    }

    @Override
    public void finish() {
        view.finish();
    }
}
