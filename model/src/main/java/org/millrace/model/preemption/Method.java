package org.millrace.model.preemption;

import java.util.Arrays;
import java.util.Optional;

/** A way to take a running job off its vnodes, with the letter that PBS has for it. */
public enum Method {
    SUSPEND('S'),
    /** No job supports it, so it is passed over wherever it is listed. */
    CHECKPOINT('C'),
    REQUEUE('R'),
    DELETE('D');

    private final char letter;

    Method(char letter) {
        this.letter = letter;
    }

    public static Optional<Method> of(char letter) {
        return Arrays.stream(values()).filter(method -> method.letter == letter).findFirst();
    }

    public char letter() {
        return letter;
    }

    boolean suits(boolean rerunnable) {
        return this != CHECKPOINT && (this != REQUEUE || rerunnable);
    }
}
