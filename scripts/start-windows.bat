@echo off
rem Double-click this to set Panic Lab Vision up and open its page.
setlocal
title Panic Lab Vision
if not exist "%~dp0run.py" goto packed

rem The newest Python often lacks a library, so the ones that are known to work are asked for by name.
rem One that suits answers 7: a missing one, or the Store's stand-in, may answer anything else.
set "suits=import sys; sys.exit(7 * (sys.version_info[0] == 3 and sys.version_info[1] in range(11, 15) and sys.maxsize == 2**63 - 1))"
for %%P in ("py -3.13" "py -3.14" "py -3.12" "py -3.11" "python") do (
    set "python=%%~P"
    call :suits
    if errorlevel 7 if not errorlevel 8 goto start
)
echo Panic Lab Vision needs Python 3.11, 3.12, 3.13 or 3.14, and this computer has none of them.
echo Get Python 3.13 from the Microsoft Store, or from https://www.python.org/downloads/windows/
echo Then double-click this file again.
goto failed

:suits
%python% -c "%suits%" >nul 2>nul
goto :eof

:start
%python% "%~dp0run.py" serve %*
if errorlevel 1 goto failed
exit /b 0

:packed
echo Unpack the ZIP file first: right-click it and choose "Extract All".
echo Then double-click this file in the new folder.

:failed
pause
exit /b 1
