package org.millrace.tools.pbs.qmgr;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What a directive does. An abbreviation means the first one that it begins. */
enum Action {
    CREATE(
            "KIND NAME[,NAME...] [ATTRIBUTE = VALUE[,...]]",
            "create queue short queue_type = execution, enabled = true"),
    DELETE("KIND NAME[,NAME...]", "delete queue short"),
    SET("KIND [NAME[,NAME...]] ATTRIBUTE =|+=|-= VALUE[,...]", "set queue short resources_max.walltime = 1:00:00"),
    UNSET("KIND [NAME[,NAME...]] ATTRIBUTE[,...]", "unset node n1,n2 comment"),
    LIST("KIND [NAME[,NAME...]] [ATTRIBUTE[,...]]", "list queue workq enabled,started"),
    PRINT("KIND [NAME[,NAME...]] [ATTRIBUTE[,...]]", "print server"),
    ACTIVE("KIND [NAME[,NAME...]]", "active node n1,n2; set node priority = 5"),
    IMPORT("hook NAME CONTENT_TYPE default|base64 FILE|-", "import hook gate application/x-python default gate.py"),
    EXPORT("hook NAME CONTENT_TYPE default|base64 [FILE]", "export hook gate application/x-config default"),
    HELP("[DIRECTIVE|KIND]", "help queue"),
    QUIT("", "quit");

    private final String operands;
    final String example;

    Action(String operands, String example) {
        this.operands = operands;
        this.example = example;
    }

    static Optional<Action> abbreviatedBy(String typed) {
        String word = typed.equals("?") ? HELP.word() : typed.equalsIgnoreCase("exit") ? QUIT.word() : typed;
        return Arrays.stream(values())
                .filter(action -> abbreviates(word, action.word()))
                .findFirst();
    }

    static boolean abbreviates(String typed, String word) {
        return !typed.isEmpty() && word.startsWith(typed.toLowerCase(Locale.ROOT));
    }

    static List<String> words() {
        return Arrays.stream(values()).map(Action::word).toList();
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    String form() {
        return (word() + " " + operands).strip();
    }
}
