package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/perceptron/perceptron/internal/console"
)

// groupAnnotation holds the title under which help lists a flag.
const groupAnnotation = "group"

// addFlags gives cmd the flags that define makes. Help lists them in that order, under title.
func addFlags(cmd *cobra.Command, title string, define func(*pflag.FlagSet)) {
	addGroup(cmd.Flags(), title, define)
}

func addPersistentFlags(cmd *cobra.Command, title string, define func(*pflag.FlagSet)) {
	cmd.Flags().SortFlags = false
	addGroup(cmd.PersistentFlags(), title, define)
}

func addGroup(flags *pflag.FlagSet, title string, define func(*pflag.FlagSet)) {
	group := pflag.NewFlagSet(title, pflag.ContinueOnError)
	group.SortFlags, flags.SortFlags = false, false
	define(group)
	group.VisitAll(func(flag *pflag.Flag) {
		_ = group.SetAnnotation(flag.Name, groupAnnotation, []string{title}) // the flag exists
		flags.AddFlag(flag)
	})
}

// refuseUnknownHelp makes "help NAME" a wrong call if there is no such command.
func refuseUnknownHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		_, _, err := root.Find(args)
		return err
	}
}

func (a *app) help(cmd *cobra.Command, _ []string) {
	a.printLines(cmp.Or(cmd.Long, cmd.Short+"."))
	a.helpSection("Usage", usageLines(cmd))
	a.helpSection("Examples", cmd.Example)
	for _, group := range append(cmd.Groups(), &cobra.Group{Title: "Commands"}) {
		a.helpCommands(cmd, group)
	}
	titles, groups := flagGroups(cmd)
	for _, title := range titles {
		a.out.Printf("\n%s\n", console.Bold(title+":"))
		a.out.Definitions(groups[title])
	}
	if !cmd.HasParent() {
		a.out.Printf("\nRun \"perceptron COMMAND --help\" for a command's flags and examples.\n")
	}
}

func usageLines(cmd *cobra.Command) string {
	if !cmd.Runnable() {
		return "  " + cmd.CommandPath() + " COMMAND [flags]"
	}
	return "  " + cmd.UseLine()
}

func (a *app) helpCommands(cmd *cobra.Command, group *cobra.Group) {
	var list console.Table
	for _, sub := range cmd.Commands() {
		if sub.GroupID == group.ID && sub.IsAvailableCommand() {
			list.Add(sub.Name()+strings.Repeat(" ", max(sub.NamePadding()-len(sub.Name()), 0)), sub.Short)
		}
	}
	if len(list.Rows) == 0 {
		return
	}
	title := group.Title
	if group.ID == "" && len(cmd.Groups()) > 0 {
		title = "Other"
	}
	a.out.Printf("\n%s\n", console.Bold(title+":"))
	a.out.Table(list)
}

// flagGroups returns the titles in the order of their first flags.
func flagGroups(cmd *cobra.Command) (titles []string, groups map[string][][2]string) {
	groups = make(map[string][][2]string)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		title := "Flags"
		if annotation := flag.Annotations[groupAnnotation]; annotation != nil {
			title = annotation[0]
		}
		if groups[title] == nil {
			titles = append(titles, title)
		}
		groups[title] = append(groups[title], defineFlag(flag))
	})
	return titles, groups
}

// defineFlag takes the name of the flag's value from the back quotes in its usage, as pflag does.
// A usage that starts with that name and a colon is printed without them.
func defineFlag(flag *pflag.Flag) [2]string {
	value, usage := pflag.UnquoteUsage(flag)
	term := "    --" + flag.Name
	if flag.Shorthand != "" {
		term = "-" + flag.Shorthand + ", --" + flag.Name
	}
	if flag.NoOptDefVal == "" {
		term += " " + value
	}
	if !slices.Contains([]string{"", "0", "0s", "false", "[]", "-"}, flag.DefValue) {
		usage += " (default: " + flag.DefValue + ")"
	}
	return [2]string{term, strings.TrimPrefix(usage, value+": ")}
}

func (a *app) helpSection(title, text string) {
	if text != "" {
		a.out.Printf("\n%s\n", console.Bold(title+":"))
		a.printLines(text)
	}
}

func (a *app) printLines(text string) {
	for line := range strings.Lines(text) {
		a.out.Printf("%s\n", strings.TrimRight(line, " \n"))
	}
}
