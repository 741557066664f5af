package org.millrace.tools.pbs.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.millrace.model.config.Setting;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Caller;

/** Moves a hook's script or configuration between a file and the attribute that keeps it. */
final class HookFiles {
    static final String STANDARD_STREAM = "-";

    private final Caller caller;

    HookFiles(Caller caller) {
        this.caller = caller;
    }

    /** @param inline the lines after the directive, if they are its input; otherwise it reads a file or standard input */
    List<Setting> importing(Directive.Transfer transfer, Optional<String> inline) {
        HookContent content = transfer.content();
        int limit = Kind.HOOK.table().require(content.attribute).allowed().longest() / 4 * 3;
        // Twice the limit leaves room for base64 and its line ends.
        byte[] read = inline.map(text -> text.getBytes(UTF_8)).orElseGet(() -> read(transfer.file(), 2 * limit + 1));
        byte[] bytes = transfer.base64() && read.length <= 2 * limit ? decoded(read) : read;
        if (bytes.length > limit) {
            throw new BadDirective(
                    transfer.file() + ": a hook's " + content.attribute + " is at most " + limit / 1024 + " KB", "");
        }
        if (bytes.length == 0) {
            throw new BadDirective(
                    transfer.file() + " is empty",
                    "to remove it, use unset hook " + transfer.hook() + " " + content.attribute);
        }
        Setting file = Setting.set(content.attribute, Base64.getEncoder().encodeToString(bytes));
        if (content != HookContent.CONFIG) {
            return List.of(file, Setting.set("script_type", content.word()));
        }
        String name = transfer.file().substring(transfer.file().lastIndexOf('/') + 1);
        return name.equals(STANDARD_STREAM) ? List.of(file) : List.of(file, Setting.set("config_name", name));
    }

    void export(Directive.Transfer transfer, Status hook) {
        String encoded = transfer.content()
                .in(hook)
                .orElseThrow(() -> new BadDirective(
                        "hook " + hook.name() + " has no " + transfer.content().contentType(), ""));
        byte[] bytes = transfer.base64()
                ? Dump.inLines(encoded).getBytes(UTF_8)
                : Base64.getDecoder().decode(encoded);
        if (transfer.file().equals(STANDARD_STREAM)) {
            print(bytes);
            return;
        }
        try {
            caller.writeFile(transfer.file(), bytes);
        } catch (IOException failure) {
            throw new BadDirective(transfer.file() + " - " + failure.getMessage(), "");
        }
    }

    private void print(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
            throw new BadDirective("the hook's file is not UTF-8 text", "export it to a file, or as base64");
        }
        caller.out().print(text);
    }

    private byte[] read(String file, int limit) {
        try {
            return file.equals(STANDARD_STREAM) ? caller.readInput(limit) : caller.readFile(file, limit);
        } catch (IOException failure) {
            throw new BadDirective(file + " - " + failure.getMessage(), "");
        }
    }

    private static byte[] decoded(byte[] base64) {
        try {
            return Base64.getDecoder().decode(new String(base64, UTF_8).replaceAll("[\\s\\p{Zs}\\uFEFF]", ""));
        } catch (IllegalArgumentException malformed) {
            throw new BadDirective("the hook's file is not base64", "write default for a file that is not encoded");
        }
    }
}
