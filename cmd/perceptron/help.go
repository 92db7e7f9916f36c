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
	group := unsortedFlags()
	define(group)
	flags.SortFlags = false
	group.VisitAll(func(flag *pflag.Flag) {
		_ = group.SetAnnotation(flag.Name, groupAnnotation, []string{title}) // the flag exists
		flags.AddFlag(flag)
	})
}

func unsortedFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	return flags
}

// help prints our own text, and so needs no cleaning.
func (a *app) help(cmd *cobra.Command, _ []string) {
	a.printLines(cmp.Or(cmd.Long, cmd.Short+"."))
	a.helpSection("Usage", usageLines(cmd))
	a.helpSection("Examples", cmd.Example)
	for _, group := range append(cmd.Groups(), &cobra.Group{Title: "Commands"}) {
		a.helpCommands(cmd, group)
	}
	titles, groups := flagGroups(cmd)
	for _, title := range titles {
		a.helpSection(title, groups[title].FlagUsagesWrapped(a.out.Width()))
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
func flagGroups(cmd *cobra.Command) (titles []string, groups map[string]*pflag.FlagSet) {
	groups = make(map[string]*pflag.FlagSet)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		title := "Flags"
		if annotation := flag.Annotations[groupAnnotation]; annotation != nil {
			title = annotation[0]
		}
		if !slices.Contains(titles, title) {
			titles, groups[title] = append(titles, title), unsortedFlags()
		}
		groups[title].AddFlag(flag)
	})
	return titles, groups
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
